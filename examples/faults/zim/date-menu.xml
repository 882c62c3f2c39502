<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="1ad1df2f" kind="exception" delay-ms="0">
    <Message>AttributeError: 'NoneType' object has no attribute 'connect'</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>toolbar/button:Insert</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Insert..."</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>button:Date_and_Time</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Date and Time..."</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Insert_Date_and_Time</Window>
    <Component>table/cell</Component>
    <Action>right-click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>cell "01/04/27"</Value></Property>
      <Property><Name>Item</Name><Value>01/04/27</Value></Property>
      <Property><Name>ItemIndex</Name><Value>0</Value></Property>
    </Attributes>
  </Step>
</Testcase>
