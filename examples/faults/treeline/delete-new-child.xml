<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="70787780" kind="error-dialog" delay-ms="0">
    <Message>IndexError: list index out of range</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>toolbar:Toolbar1/button:Add_Child</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Add Child"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>toolbar:Toolbar0/button:New</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "New"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>File</Window>
    <Component></Component>
    <Action>key:escape</Action>
    <WindowFlag>TRUE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>dialog "New File"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>toolbar:Toolbar1/button:Delete_Node</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Delete Node"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
