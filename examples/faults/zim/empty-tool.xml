<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="fe49033a" kind="exception" delay-ms="0">
    <Message>AttributeError: 'NoneType' object has no attribute 'strip'</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>menuitem:Tools</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Tools"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>Tools/menuitem:Custom_Tools</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Custom Tools"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Custom_Tools</Window>
    <Component>button</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button 1 of 5</Value></Property>
      <Property><Name>Twins</Name><Value>5</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Edit_Custom_Tool</Window>
    <Component>button:OK</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "OK"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
